;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx90a
;> isel gisel
;> launch @k19
;>   group-size 1 1 1
;>   group-count 1 1 1
;>   object out at 0x10000000000 size 15872 fill random
;>   argument 0 = i64 &out
;>   argument 1 = i64 0, i32 32, i32 0x27000
;>   argument 2 = i32 56
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k19(ptr addrspace(1) %a0, <4 x i32> %a149, i32 %a214) {
entry:
  %v1 = call i32 @llvm.amdgcn.workitem.id.x()
  %v215 = add i32 %v1, %a214
  %v216 = call i32 @llvm.amdgcn.s.buffer.load.i32(<4 x i32> %a149, i32 %v215, i32 0)
  store i32 %v216, ptr addrspace(1) %a0, align 4
  ret void
}

declare i32 @llvm.amdgcn.s.buffer.load.i32(<4 x i32>, i32, i32)

declare i32 @llvm.amdgcn.workitem.id.x()

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
