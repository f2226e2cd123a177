;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx1030
;> isel gisel
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k27(ptr addrspace(1) %a0, ptr addrspace(1) %a76) {
entry:
  %v90.i = load i56, ptr addrspace(1) %a76, align 4
  store i56 %v90.i, ptr addrspace(1) %a0, align 4
  ret void
}

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
