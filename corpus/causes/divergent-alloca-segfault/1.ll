;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx700
;> isel gisel
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k23() {
entry:
  %v1 = call i32 @llvm.amdgcn.workitem.id.x()
  %v4 = alloca i8, i32 %v1, align 64, addrspace(5)
  store i32 %v1, ptr addrspace(5) %v4, align 4
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
