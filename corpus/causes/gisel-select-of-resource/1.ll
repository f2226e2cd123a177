;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx700
;> isel gisel
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k10(ptr addrspace(1) %a0, i32 %a69, ptr addrspace(7) %v68, ptr addrspace(7) %v66) {
entry:
  %v1 = call i32 @llvm.amdgcn.workitem.id.x()
  %v70 = icmp uge i32 %v1, %a69
  %v71 = select i1 %v70, ptr addrspace(7) %v68, ptr addrspace(7) %v66
  store ptr addrspace(7) %v71, ptr addrspace(1) %a0, align 4
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
