;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx700
;> isel gisel
;> launch @k05
;>   group-size 1 1 1
;>   group-count 1 1 1
;>   dynamic-stack 160
;>   argument 0 = i32 1
;>   argument 1 = i32 0
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k05(i32 %a50, i32 %v1) {
entry:
  %v51 = alloca i32, i32 %a50, align 16, addrspace(5)
  store i32 %v1, ptr addrspace(5) %v51, align 4
  ret void
}

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
