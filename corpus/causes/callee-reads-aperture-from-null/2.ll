;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx803
;> isel sdag
;> launch @k15
;>   group-size 1 1 1
;>   group-count 1 1 1
target triple = "amdgcn-amd-amdhsa"

define internal void @k15.f2() {
entry:
  %v3 = alloca [32 x i32], align 16, addrspace(5)
  %v4 = addrspacecast ptr addrspace(5) %v3 to ptr
  store i32 1516993565, ptr %v4, align 2
  ret void
}

define amdgpu_kernel void @k15() {
entry:
  call void @k15.f2()
  ret void
}

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
