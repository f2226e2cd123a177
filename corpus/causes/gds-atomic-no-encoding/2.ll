;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx1030
;> isel gisel
target triple = "amdgcn-amd-amdhsa"

@k01.lds23 = internal addrspace(2) global [524 x i32] undef, align 4

define amdgpu_kernel void @k01(i32 %v1, i1 %v87.i) {
entry:
  br label %b61.i

b61.i:                                            ; preds = %b61.i, %entry
  %v71.i = atomicrmw xor ptr addrspace(2) @k01.lds23, i32 %v1 syncscope("agent") monotonic, align 4
  br i1 %v87.i, label %b61.i, label %k01.f22.exit

k01.f22.exit:                                     ; preds = %b61.i
  ret void
}

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
