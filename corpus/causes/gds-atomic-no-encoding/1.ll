;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx1030
;> isel gisel
target triple = "amdgcn-amd-amdhsa"

@k17.lds153 = internal addrspace(2) global [632 x i16] undef, align 16

define amdgpu_kernel void @k17(i32 %v1) {
entry:
  %v188 = atomicrmw umax ptr addrspace(2) @k17.lds153, i32 %v1 syncscope("agent") monotonic, align 4
  ret void
}

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
