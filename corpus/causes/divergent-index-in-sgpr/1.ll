;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx942
;> isel sdag
;> flag -O0
;> launch @k15
;>   group-size 2 1 1
;>   group-count 1 1 1
;>   object out at 0x10000000000 size 768 fill random
;>   argument 0 = i64 &out
;>   argument 1 = i32 1552
;>   argument 2 = i32 32
;>   argument 3 = i64 0xffffffffffddf3d9
;>   argument 4 = i32 0x10002
;>   argument 5 = i32 0
;>   argument 6 = i32 3512
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k15(ptr addrspace(1) %a0, i32 %a105, i32 %a107, i64 %a334, i32 %a341, i32 %v111, i32 %v339) {
entry:
  %v1 = call i32 @llvm.amdgcn.workitem.id.x()
  %v6 = alloca <4 x i32>, i32 214, align 16, addrspace(5)
  %v104 = mul i32 %v1, 8
  %v106 = add i32 %a105, %v104
  %v108 = add i32 %v106, %a107
  %v109 = getelementptr i8, ptr addrspace(5) %v6, i32 %v108
  %v110 = getelementptr i32, ptr addrspace(5) %v109, i32 9
  store i32 %v111, ptr addrspace(5) %v110, align 4
  %v332 = zext i32 %v1 to i64
  %v333 = mul i64 %v332, 2
  %v335 = add i64 %v333, %a334
  %v336 = add i64 %v335, 2097152
  %v337 = getelementptr i32, ptr addrspace(5) %v6, i64 %v336
  %v340 = getelementptr i32, ptr addrspace(5) %v337, i32 %v339
  %v342 = getelementptr i64, ptr addrspace(5) %v340, i32 %a341
  %v343 = load i32, ptr addrspace(5) %v342, align 4
  store i32 %v343, ptr addrspace(1) %a0, align 4
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
