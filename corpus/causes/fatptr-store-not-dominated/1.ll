;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx900
;> isel gisel
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k04(ptr addrspace(1) %a0, ptr addrspace(8) %a140, i1 %v195) {
entry:
  %v141 = addrspacecast ptr addrspace(8) %a140 to ptr addrspace(7)
  br i1 %v195, label %b196, label %b198

b196:                                             ; preds = %entry
  store ptr addrspace(7) %v141, ptr addrspace(1) %a0, align 32
  br label %b197

b198:                                             ; preds = %entry
  store ptr addrspace(7) %v141, ptr addrspace(1) %a0, align 32
  br label %b197

b197:                                             ; preds = %b198, %b196
  ret void
}

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
