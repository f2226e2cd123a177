;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx942
;> isel gisel
;> flag -O1
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k22(ptr addrspace(1) %a0, ptr addrspace(8) %a2, i1 %v45, ptr addrspace(7) %v43) {
entry:
  %v3 = addrspacecast ptr addrspace(8) %a2 to ptr addrspace(7)
  %v15 = ptrtoint ptr addrspace(7) %v3 to i160
  %v16 = inttoptr i160 %v15 to ptr addrspace(7)
  %v171 = load i32, ptr addrspace(7) %v16, align 32
  store i32 %v171, ptr addrspace(1) %a0, align 32
  %v29 = addrspacecast ptr addrspace(8) %a2 to ptr addrspace(7)
  %v46 = select i1 %v45, ptr addrspace(7) %v29, ptr addrspace(7) %v43
  store ptr addrspace(7) %v46, ptr addrspace(1) %a0, align 4
  ret void
}

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
