;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx950
;> isel gisel
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k18(ptr addrspace(7) %v93, i1 %v109, ptr addrspace(7) %v107) {
entry:
  %v110 = select i1 %v109, ptr addrspace(7) %v107, ptr addrspace(7) %v93
  %v1121 = load volatile i32, ptr addrspace(7) %v110, align 8
  ret void
}

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
