;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx1200
;> isel sdag
;> launch @k07
;>   group-size 1 1 1
;>   group-count 1 1 1
;>   dynamic-stack 256
;>   argument 0 = i32 10
;>   argument 1 = i32 12
;>   argument 2 = i32 0
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k07(i32 %a2, i32 %a30, i32 %v1) {
entry:
  %v3 = alloca i32, i32 %a2, align 16, addrspace(5)
  %v31 = alloca i32, i32 %a30, align 16, addrspace(5)
  store i32 %v1, ptr addrspace(5) %v31, align 4
  store i32 %v1, ptr addrspace(5) %v3, align 4
  ret void
}

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
