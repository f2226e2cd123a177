;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx950
;> isel gisel
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k25(ptr addrspace(1) %a0, i32 %a116, ptr addrspace(7) %v115, ptr addrspace(7) %v104) {
entry:
  %v1 = call i32 @llvm.amdgcn.workitem.id.x()
  %v117 = icmp ult i32 %v1, %a116
  %v118 = select i1 %v117, ptr addrspace(7) %v104, ptr addrspace(7) %v115
  store ptr addrspace(7) %v118, ptr addrspace(1) %a0, align 4
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
