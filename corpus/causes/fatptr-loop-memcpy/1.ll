;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx1250
;> isel sdag
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k10(ptr addrspace(7) %v18, ptr addrspace(1) %v38, i1 %c) {
entry:
  br i1 false, label %b6, label %b8

b6:                                               ; preds = %entry
  br label %b29

b29:                                              ; preds = %b29, %b6
  %v33 = phi ptr addrspace(7) [ %v18, %b6 ], [ %v32, %b29 ]
  call void @llvm.memcpy.p1.p7.i32(ptr addrspace(1) %v38, ptr addrspace(7) %v33, i32 2, i1 false)
  %v32 = getelementptr i8, ptr addrspace(7) %v33, i32 -4
  br i1 %c, label %b29, label %b8

b8:                                               ; preds = %b29, %entry
  ret void
}

declare void @llvm.memcpy.p1.p7.i32(ptr addrspace(1), ptr addrspace(7), i32, i1)

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
