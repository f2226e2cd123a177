;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx950
;> isel sdag
target triple = "amdgcn-amd-amdhsa"

define internal fastcc void @k10.f12(ptr addrspace(8) %a13, ptr addrspace(7) %v10, ptr addrspace(1) %v20) unnamed_addr {
entry:
  ret void
}

define amdgpu_kernel void @k10(ptr addrspace(1) %a0, ptr addrspace(8) %a13, ptr addrspace(7) %v4.i) local_unnamed_addr {
entry:
  tail call fastcc void @k10.f12(ptr addrspace(8) %a13, ptr addrspace(7) nonnull %v4.i, ptr addrspace(1) %a0)
  ret void
}

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
