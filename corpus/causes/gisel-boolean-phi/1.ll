;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx1030
;> isel gisel
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k26(i64 %a33, i1 %epil.iter.cmp.not, i1 %lcmp.mod.not) local_unnamed_addr {
entry:
  %0 = icmp slt i64 %a33, 4
  br i1 %0, label %b35.epil.preheader, label %b35.preheader.new

b35.preheader.new:                                ; preds = %entry
  br i1 %lcmp.mod.not, label %b75, label %b35.epil.preheader

b35.epil.preheader:                               ; preds = %b35.preheader.new, %entry
  br label %b35.epil

b35.epil:                                         ; preds = %b35.epil, %b35.epil.preheader
  br i1 %epil.iter.cmp.not, label %b75, label %b35.epil

b75:                                              ; preds = %b35.epil, %b35.preheader.new
  ret void
}

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
