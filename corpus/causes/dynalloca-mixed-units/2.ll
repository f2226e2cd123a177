;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx900
;> isel sdag
;> launch @k01
;>   group-size 1 1 1
;>   group-count 1 1 1
;>   dynamic-stack 392
;>   argument 0 = i32 64
;>   argument 1 = i32 0
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k01(i32 %a2, i32 %v13) {
entry:
  %v3 = alloca i32, i32 %a2, align 8, addrspace(5)
  %v14 = getelementptr i64, ptr addrspace(5) %v3, i32 %v13
  store i32 1516993565, ptr addrspace(5) %v14, align 4
  ret void
}

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
