;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx1100
;> isel gisel
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k09(ptr addrspace(1) %a0, <3 x i8> %v131) local_unnamed_addr {
entry:
  store <3 x i8> %v131, ptr addrspace(1) %a0, align 4
  ret void
}

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
