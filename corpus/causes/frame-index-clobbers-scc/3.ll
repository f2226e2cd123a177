;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx1200
;> isel sdag
;> launch @k15
;>   group-size 1 1 1
;>   group-count 1 1 1
;>   object a0 at 0x10000000000 size 4096 fill random
;>   argument 0 = i64 &a0
;>   argument 1 = i8 1
;>   argument 2 = i64 0
;>   argument 3 = i8 0
;>   argument 4 = i32 0
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k15(ptr addrspace(1) %a0, i1 %v118, ptr %v116, i8 %v53, i32 %v1) #0 {
entry:
  %v2 = alloca [16 x i8], align 16, addrspace(5)
  %v107 = alloca [256 x i64], align 4, addrspace(5)
  %v55 = getelementptr i8, ptr addrspace(5) %v2, i8 %v53
  store i32 %v1, ptr addrspace(5) %v55, align 4
  %v115 = addrspacecast ptr addrspace(5) %v107 to ptr
  %v119 = select i1 %v118, ptr %v115, ptr %v116
  %v126 = addrspacecast ptr %v119 to ptr addrspace(5)
  store i32 %v1, ptr addrspace(5) %v126, align 1
  %v370 = load i32, ptr addrspace(5) %v107, align 1
  store i32 %v370, ptr addrspace(1) %a0, align 4
  ret void
}

attributes #0 = { "frame-pointer"="all" }

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
