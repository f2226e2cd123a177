;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx1200
;> isel sdag
;> launch @k26
;>   group-size 1 1 1
;>   group-count 1 1 1
;>   dynamic-stack 388
;>   object a0 at 0x10000000000 size 4096 fill random
;>   argument 0 = i64 &a0
;>   argument 1 = i32 64
;>   argument 2 = i8 1
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k26(ptr addrspace(1) %a0, i32 %a65, i1 %v27) {
entry:
  %v2 = alloca [16700 x i32], align 16, addrspace(5)
  %v25 = alloca [252 x i32], align 16, addrspace(5)
  %v28 = select i1 %v27, ptr addrspace(5) %v2, ptr addrspace(5) %v25
  store i32 1516993565, ptr addrspace(5) %v28, align 4
  %v68 = alloca i32, i32 %a65, align 4, addrspace(5)
  store i32 1516993565, ptr addrspace(5) %v68, align 4
  %v3451 = load i32, ptr addrspace(5) %v2, align 4
  store i32 %v3451, ptr addrspace(1) %a0, align 4
  ret void
}

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
