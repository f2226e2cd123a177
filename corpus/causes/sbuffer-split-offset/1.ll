;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx900
;> isel gisel
;> launch @k23
;>   group-size 1 1 1
;>   group-count 1 1 1
;>   object a0 at 0x10000000000 size 4096 fill random
;>   object a16 at 0x20000000000 size 4096 fill random
;>   argument 0 = i64 &a0
;>   argument 1 = i64 &a16, i64 0x2700000100000
;>   argument 2 = i32 0xfffdff70
target triple = "amdgcn-amd-amdhsa"

define internal void @k23.f3(i32 %a18, <4 x i32> %a16, ptr addrspace(1) %v23) {
entry:
  %v20 = add i32 %a18, 131216
  %v21 = call i32 @llvm.amdgcn.s.buffer.load.i32(<4 x i32> %a16, i32 %v20, i32 0)
  store i32 %v21, ptr addrspace(1) %v23, align 4
  ret void
}

define amdgpu_kernel void @k23(ptr addrspace(1) %a0, <4 x i32> %a16, i32 %a18) {
entry:
  call void @k23.f3(i32 %a18, <4 x i32> %a16, ptr addrspace(1) %a0)
  ret void
}

declare i32 @llvm.amdgcn.s.buffer.load.i32(<4 x i32>, i32, i32)

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
