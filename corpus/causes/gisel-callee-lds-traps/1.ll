;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx942
;> isel gisel
;> launch @k03
;>   group-size 1 1 1
;>   group-count 1 1 1
target triple = "amdgcn-amd-amdhsa"

@k03.lds25 = internal unnamed_addr addrspace(3) global [4184 x i16] undef, align 16

define internal fastcc void @k03.f5() unnamed_addr {
entry:
  store i32 1516993565, ptr addrspace(3) @k03.lds25, align 2
  ret void
}

define amdgpu_kernel void @k03() local_unnamed_addr {
entry:
  tail call fastcc void @k03.f5()
  ret void
}

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
