;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx1100
;> isel gisel
;> launch @k13
;>   group-size 1 1 1
;>   group-count 1 1 1
;>   object out at 0x10000000000 size 23040 fill random
;>   object o2 at 0x30000000000 size 0xbc9f98f0 fill random
;>   argument 0 = i64 &out
;>   argument 1 = i64 &o2, i32 0xbc9f90f0, i32 0x30027000
;>   argument 2 = i32 0
;>   argument 3 = i32 -13
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k13(ptr addrspace(1) %a0, <4 x i32> %a5, i32 %a10, i32 %v25) {
entry:
  %v19 = call <16 x i32> @llvm.amdgcn.s.buffer.load.v16i32(<4 x i32> %a5, i32 %a10, i32 0)
  %v26 = add i32 %v25, 13
  %v27 = extractelement <16 x i32> %v19, i32 %v26
  store i32 %v27, ptr addrspace(1) %a0, align 4
  ret void
}

declare <16 x i32> @llvm.amdgcn.s.buffer.load.v16i32(<4 x i32>, i32, i32)

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
