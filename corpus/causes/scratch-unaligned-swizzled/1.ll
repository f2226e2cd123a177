;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx1030
;> isel sdag
;> launch @k27
;>   group-size 1 1 1
;>   group-count 1 1 1
;>   argument 0 = i32 1
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k27(i32 %v1) {
entry:
  %v142 = alloca [112 x i32], align 8, addrspace(5)
  %v170 = getelementptr i8, ptr addrspace(5) %v142, i32 %v1
  store i32 1516993565, ptr addrspace(5) %v170, align 1
  ret void
}

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
