;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx700
;> isel gisel
;> launch @k01
;>   group-size 1 1 1
;>   group-count 1 1 1
;>   object out at 0x10000000000 size 768 fill random
;>   argument 0 = i64 &out
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k01(ptr addrspace(1) %a0) {
entry:
  %v1 = call i32 @llvm.amdgcn.workitem.id.x()
  %v2 = zext i32 %v1 to i64
  %v4 = sub i64 -64, %v2
  %v5 = lshr i64 %v4, 18
  %v6 = trunc i64 %v5 to i32
  %v9 = sext i32 %v6 to i64
  store i64 %v9, ptr addrspace(1) %a0, align 4
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
