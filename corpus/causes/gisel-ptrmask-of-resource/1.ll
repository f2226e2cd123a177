;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx90a
;> isel gisel
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k16(ptr addrspace(1) %a0, ptr addrspace(8) %a111, i48 %a112) {
entry:
  %v113 = call ptr addrspace(8) @llvm.ptrmask.p8.i48(ptr addrspace(8) %a111, i48 %a112)
  %v121 = addrspacecast ptr addrspace(8) %v113 to ptr addrspace(7)
  call void @llvm.memcpy.p1.p7.i32(ptr addrspace(1) %a0, ptr addrspace(7) %v121, i32 2, i1 false)
  ret void
}

declare ptr addrspace(8) @llvm.ptrmask.p8.i48(ptr addrspace(8), i48)

declare void @llvm.memcpy.p1.p7.i32(ptr addrspace(1), ptr addrspace(7), i32, i1)

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
