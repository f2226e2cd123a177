;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx1250
;> isel gisel
;> launch @k15
;>   group-size 1 1 1
;>   group-count 1 1 1
;>   object o2 at 0x30000000000 size 0x9b3c49cd fill random
;>   object o8 at 0x40000000000 size 0x200be8 fill random
;>   argument 0 = i8 12
;>   argument 1 = i64 &o2
;>   argument 2 = i64 &o8
;>   argument 3 = i32 -8
target triple = "amdgcn-amd-amdhsa"

@k15.lds106 = internal addrspace(3) global [482 x i64] undef, align 4
@k15.lds278 = internal addrspace(3) global [1526 x i64] undef, align 16

define amdgpu_kernel void @k15(i8 %v337, ptr addrspace(1) %v131, ptr addrspace(1) %v357, i32 %0) {
entry:
  %lane1 = call i32 @llvm.amdgcn.workitem.id.x()
  %at3 = getelementptr i8, ptr addrspace(3) @k15.lds106, i32 %lane1
  call void @llvm.amdgcn.global.load.async.to.lds.b8(ptr addrspace(1) %v131, ptr addrspace(3) %at3, i32 256, i32 0)
  call void @llvm.memset.p3.i32(ptr addrspace(3) @k15.lds278, i8 %v337, i32 4, i1 false)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %1 = xor i32 %lane, %0
  %at5 = getelementptr i8, ptr addrspace(3) @k15.lds278, i32 %1
  call void @llvm.amdgcn.global.store.async.from.lds.b32(ptr addrspace(1) %v357, ptr addrspace(3) %at5, i32 8, i32 0)
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()

declare void @llvm.amdgcn.global.load.async.to.lds.b8(ptr addrspace(1), ptr addrspace(3), i32, i32)

declare void @llvm.amdgcn.global.store.async.from.lds.b32(ptr addrspace(1), ptr addrspace(3), i32, i32)

declare void @llvm.memset.p3.i32(ptr addrspace(3), i8, i32, i1)

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
