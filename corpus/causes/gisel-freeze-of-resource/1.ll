;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx1030
;> isel gisel
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k03(ptr addrspace(8) %a105, ptr addrspace(8) %a110, ptr addrspace(8) %a115, i32 %v1) {
entry:
  call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %v1, ptr addrspace(8) %a105, i32 %v1, i32 0, i32 0)
  %v111 = addrspacecast ptr addrspace(8) %a110 to ptr addrspace(7)
  %v111.fr = freeze ptr addrspace(7) %v111
  store i32 1442376802, ptr addrspace(7) %v111.fr, align 4
  %v116 = addrspacecast ptr addrspace(8) %a115 to ptr addrspace(7)
  store i32 -2702914, ptr addrspace(7) %v116, align 4
  ret void
}

declare void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32, ptr addrspace(8), i32, i32, i32)

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
