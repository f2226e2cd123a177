;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx1250
;> isel sdag
;> launch @k01
;>   group-size 1 1 1
;>   group-count 1 1 1
;>   object o2 at 0x10000000000 size 1008 fill random
;>   argument 0 = i64 &o2
target triple = "amdgcn-amd-amdhsa"

@k01.lds21 = internal addrspace(3) global [360 x i16] undef, align 16

define amdgpu_kernel void @k01(ptr addrspace(1) %a30) {
entry:
  %v23 = alloca ptr addrspace(3), align 4, addrspace(5)
  store ptr addrspace(3) @k01.lds21, ptr addrspace(5) %v23, align 4
  %v24 = load ptr addrspace(3), ptr addrspace(5) %v23, align 4
  store <4 x i32> zeroinitializer, ptr addrspace(3) %v24, align 16
  call void @llvm.amdgcn.global.store.async.from.lds.b128(ptr addrspace(1) %a30, ptr addrspace(3) %v24, i32 0, i32 0)
  ret void
}

declare void @llvm.amdgcn.global.store.async.from.lds.b128(ptr addrspace(1), ptr addrspace(3), i32, i32)

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
