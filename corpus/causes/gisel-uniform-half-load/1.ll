;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx1100
;> isel gisel
target triple = "amdgcn-amd-amdhsa"

@k11.lds50 = internal addrspace(3) global [308 x i32] undef, align 8

define amdgpu_kernel void @k11(ptr addrspace(4) %a3, i16 %a64) {
entry:
  %v66 = load i16, ptr addrspace(4) %a3, align 8
  %v67 = and i16 %a64, %v66
  %v68 = sext i16 %v67 to i32
  %v69 = getelementptr i16, ptr addrspace(3) @k11.lds50, i32 %v68
  store i32 1516993565, ptr addrspace(3) %v69, align 8
  ret void
}

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
