;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx1250
;> isel gisel
;> launch @k15
;>   group-size 1 1 1
;>   group-count 1 1 1
;>   object o3 at 0x10000000000 size 500 fill random
;>   argument 0 = i32 0
;>   argument 1 = i64 &o3
target triple = "amdgcn-amd-amdhsa"

@k15.lds195 = internal addrspace(3) global [48 x i32] undef, align 8

define amdgpu_kernel void @k15(i32 %v201, ptr addrspace(1) %v210) {
entry:
  %v1 = call i32 @llvm.amdgcn.workitem.id.x()
  %v198 = sext i32 %v1 to i64
  %v200 = getelementptr i32, ptr addrspace(3) @k15.lds195, i64 %v198
  store i32 %v201, ptr addrspace(3) %v200, align 4
  call void @llvm.amdgcn.global.store.async.from.lds.b32(ptr addrspace(1) %v210, ptr addrspace(3) %v200, i32 0, i32 0)
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()

declare void @llvm.amdgcn.global.store.async.from.lds.b32(ptr addrspace(1), ptr addrspace(3), i32, i32)

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
