;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx1250
;> isel gisel
;> launch @k06
;>   group-size 1 1 1
;>   group-count 1 1 1
;>   object a220 at 0x10000000000 size 4096 fill random
;>   argument 0 = i64 &a220
;>   argument 1 = i64 64
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k06(ptr addrspace(1) %a220, i64 %0) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %1 = zext i32 %lane to i64
  %2 = xor i64 %1, %0
  %v225 = shl i64 %2, 3
  %v226 = ashr i64 %v225, 3
  %v227 = getelementptr [32 x i8], ptr addrspace(1) %a220, i64 %v226
  store i32 1516993565, ptr addrspace(1) %v227, align 32
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
