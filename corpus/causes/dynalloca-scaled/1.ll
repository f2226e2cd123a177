;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx1200
;> isel sdag
;> launch @k19
;>   group-size 1 1 1
;>   group-count 1 1 1
;>   dynamic-stack 1176
;>   argument 0 = i32 61
;>   argument 1 = i32 10
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k19(i32 %a75, i32 %a194) {
entry:
  %v76 = alloca <4 x i32>, i32 %a75, align 16, addrspace(5)
  %v195 = alloca i32, i32 %a194, align 8, addrspace(5)
  store i32 1516993565, ptr addrspace(5) %v195, align 4
  %v313 = call ptr addrspace(5) asm "", "=v,0"(ptr addrspace(5) %v76)
  ret void
}

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
