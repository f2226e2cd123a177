;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx1010
;> isel sdag
;> launch @k08
;>   group-size 2 1 1
;>   group-count 1 1 1
;>   object a0 at 0x10000000000 size 4096 fill random
;>   object a6 at 0x8000000 size 4096 fill random
;>   argument 0 = i64 &a0
;>   argument 1 = i32 &a6
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k08(ptr addrspace(1) %a0, ptr addrspace(6) %a6) {
entry:
  %v1 = call i32 @llvm.amdgcn.workitem.id.x()
  %v74 = getelementptr [4 x i8], ptr addrspace(1) %a0, i32 %v1
  %v17 = getelementptr i32, ptr addrspace(6) %a6, i32 %v1
  %v18 = load i32, ptr addrspace(6) %v17, align 4
  store i32 %v18, ptr addrspace(1) %v74, align 4
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
