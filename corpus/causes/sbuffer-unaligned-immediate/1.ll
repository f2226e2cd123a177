;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx1151
;> isel sdag
;> launch @k06
;>   group-size 1 1 1
;>   group-count 1 1 1
;>   object out at 0x10000000000 size 1024 fill random
;>   object o5 at 0x20000000000 size 2560 fill random
;>   argument 0 = i64 &out
;>   argument 1 = i64 &o5, i32 512, i32 0x30027000
;>   argument 2 = i32 5
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k06(ptr addrspace(1) %a0, <4 x i32> %a43, i32 %v50) {
entry:
  %v51 = add nuw nsw i32 %v50, 3
  %v52 = call i32 @llvm.amdgcn.s.buffer.load.i32(<4 x i32> %a43, i32 %v51, i32 0)
  store i32 %v52, ptr addrspace(1) %a0, align 4
  ret void
}

declare i32 @llvm.amdgcn.s.buffer.load.i32(<4 x i32>, i32, i32)

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
