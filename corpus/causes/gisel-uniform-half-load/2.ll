;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx1151
;> isel gisel
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k07(ptr addrspace(1) %a0, ptr %a28) {
entry:
  %v29 = load { <3 x i32>, i16 }, ptr %a28, align 16, !invariant.load !1
  store { <3 x i32>, i16 } %v29, ptr addrspace(1) %a0, align 32
  ret void
}

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
!1 = !{}
