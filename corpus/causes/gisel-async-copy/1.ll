;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx1250
;> isel gisel
target triple = "amdgcn-amd-amdhsa"

@k15.lds5 = internal addrspace(3) global [268 x i32] undef, align 16

define amdgpu_kernel void @k15(ptr addrspace(1) %a15) {
entry:
  call void @llvm.amdgcn.global.load.async.to.lds.b32(ptr addrspace(1) %a15, ptr addrspace(3) @k15.lds5, i32 4, i32 0)
  ret void
}

declare void @llvm.amdgcn.global.load.async.to.lds.b32(ptr addrspace(1), ptr addrspace(3), i32, i32)

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
