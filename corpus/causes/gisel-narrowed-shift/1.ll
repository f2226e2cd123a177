;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx1010
;> isel gisel
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k20(ptr addrspace(1) %a0, i8 %a59) {
entry:
  %v1 = call i32 @llvm.amdgcn.workitem.id.x()
  %v49 = shl i32 %v1, 9
  %v56 = trunc i32 %v49 to i8
  %v60 = add i8 %v56, %a59
  store i8 %v60, ptr addrspace(1) %a0, align 4
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
