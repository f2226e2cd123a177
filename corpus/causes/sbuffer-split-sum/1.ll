;> addrfuzz case 1
;> mtriple amdgcn-mesa-mesa3d
;> mcpu gfx600
;> isel gisel
;> launch @k11
;>   group-size 2 1 1
;>   group-count 1 1 1
;>   object out at 0x10000000000 size 768 fill random
;>   object o1 at 0x20000000000 size 2576 fill random
;>   argument 0 = i64 &out
;>   argument 1 = i64 &o1, i32 16, i32 0x27000
;>   argument 2 = i32 12
target triple = "amdgcn-mesa-mesa3d"

define amdgpu_kernel void @k11(ptr addrspace(1) %a0, <4 x i32> %a2, i32 %a4) {
entry:
  %v1 = call i32 @llvm.amdgcn.workitem.id.x()
  %v20 = getelementptr [4 x i8], ptr addrspace(1) %a0, i32 %v1
  %v3 = mul i32 %v1, -4
  %v5 = add i32 %a4, %v3
  %v7 = call i32 @llvm.amdgcn.s.buffer.load.i32(<4 x i32> %a2, i32 %v5, i32 0)
  store i32 %v7, ptr addrspace(1) %v20, align 4
  ret void
}

declare i32 @llvm.amdgcn.s.buffer.load.i32(<4 x i32>, i32, i32)

declare i32 @llvm.amdgcn.workitem.id.x()
