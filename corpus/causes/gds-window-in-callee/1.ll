;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx700
;> isel sdag
;> launch @k18
;>   group-size 1 1 1
;>   group-count 1 1 1
;>   argument 0 = i32 0
target triple = "amdgcn-amd-amdhsa"

@k18.lds22 = internal addrspace(2) global [262 x i64] undef, align 4

define internal void @k18.f18(i32 %v1, ptr addrspace(2) %l22) {
entry:
  %v32 = alloca ptr addrspace(2), align 4, addrspace(5)
  %v34 = alloca ptr addrspace(2), align 4, addrspace(5)
  store ptr addrspace(2) %l22, ptr addrspace(5) %v32, align 4
  %v332 = load i32, ptr addrspace(5) %v32, align 4
  store i32 %v332, ptr addrspace(5) %v34, align 4
  %v35 = load ptr addrspace(2), ptr addrspace(5) %v34, align 4
  %v38 = atomicrmw xchg ptr addrspace(2) %v35, i32 %v1 syncscope("agent") monotonic, align 4
  ret void
}

define amdgpu_kernel void @k18(i32 %v1) {
entry:
  call void @k18.f18(i32 %v1, ptr addrspace(2) @k18.lds22)
  ret void
}

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
