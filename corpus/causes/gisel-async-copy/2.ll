;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx1250
;> isel gisel
target triple = "amdgcn-amd-amdhsa"

@k03.lds25 = internal addrspace(3) global [64 x i32] undef, align 16

define amdgpu_kernel void @k03(ptr addrspace(1) %a56) {
entry:
  call void @llvm.amdgcn.global.store.async.from.lds.b8(ptr addrspace(1) %a56, ptr addrspace(3) @k03.lds25, i32 0, i32 0)
  ret void
}

declare void @llvm.amdgcn.global.store.async.from.lds.b8(ptr addrspace(1), ptr addrspace(3), i32, i32)

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
