;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx1030
;> isel gisel
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k13() {
entry:
  call void @llvm.stackrestore.p5(ptr addrspace(5) null)
  ret void
}

declare void @llvm.stackrestore.p5(ptr addrspace(5))

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
