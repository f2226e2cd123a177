;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx700
;> isel gisel
;> launch @k17
;>   group-size 1 1 1
;>   group-count 1 1 1
;>   object a0 at 0x10000000000 size 4096 fill random
;>   argument 0 = i64 &a0
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k17(ptr addrspace(1) %a0) {
entry:
  %v1 = call i32 @llvm.amdgcn.workitem.id.x()
  %v172 = zext i32 %v1 to i64
  %v173 = mul i64 %v172, 3
  %v174 = or i64 %v173, -2147484983
  store i64 %v174, ptr addrspace(1) %a0, align 4
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
