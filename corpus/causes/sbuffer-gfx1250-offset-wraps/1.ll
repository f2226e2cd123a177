;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx1250
;> isel sdag
;> launch @k15
;>   group-size 1 1 1
;>   group-count 1 1 1
;>   object out at 0x10000000000 size 8960 fill random
;>   object o3 at 0x20000000000 size 2320 fill random
;>   argument 0 = i64 &out
;>   argument 1 = i64 &o3, i32 2, i32 0
;>   argument 2 = i32 -12
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k15(ptr addrspace(1) %a0, <4 x i32> %a58, i32 %a60) {
entry:
  %v1 = call i32 @llvm.amdgcn.workitem.id.x()
  %v61 = add i32 %a60, %v1
  %v62 = add i32 %v61, 12
  %v63 = call i32 @llvm.amdgcn.s.buffer.load.i32(<4 x i32> %a58, i32 %v62, i32 0)
  store i32 %v63, ptr addrspace(1) %a0, align 4
  ret void
}

declare i32 @llvm.amdgcn.s.buffer.load.i32(<4 x i32>, i32, i32)

declare i32 @llvm.amdgcn.workitem.id.x()

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
