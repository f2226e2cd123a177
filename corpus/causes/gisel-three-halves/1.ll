;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx1100
;> isel gisel
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k27(ptr addrspace(1) %a0, <3 x i16> %v124) local_unnamed_addr {
entry:
  store <3 x i16> %v124, ptr addrspace(1) %a0, align 8
  ret void
}

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
