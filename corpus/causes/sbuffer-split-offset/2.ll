;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx700
;> isel gisel
;> launch @k12
;>   group-size 1 1 1
;>   group-count 1 1 1
;>   object out at 0x10000000000 size 256 fill random
;>   object o1 at 0x20000000000 size 4368 fill random
;>   argument 0 = i64 &out
;>   argument 1 = i64 &o1, i32 2320, i32 0x27000
;>   argument 2 = i32 -4044
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k12(ptr addrspace(1) %a0, <4 x i32> %a3, i32 %v7) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %0 = xor i32 %lane, %v7
  %v8 = add i32 %0, 4104
  %v9 = call i32 @llvm.amdgcn.s.buffer.load.i32(<4 x i32> %a3, i32 %v8, i32 0)
  store i32 %v9, ptr addrspace(1) %a0, align 4
  ret void
}

declare i32 @llvm.amdgcn.s.buffer.load.i32(<4 x i32>, i32, i32)

declare i32 @llvm.amdgcn.workitem.id.x()

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
