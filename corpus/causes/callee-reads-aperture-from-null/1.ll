;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx700
;> isel gisel
;> launch @k31
;>   group-size 1 1 1
;>   group-count 1 1 1
;>   object out at 0x10000000000 size 1280 fill random
;>   argument 0 = i64 &out
target triple = "amdgcn-amd-amdhsa"

@k31.lds112 = internal addrspace(3) global [568 x i32] undef, align 4096

define internal void @k31.f53(ptr addrspace(1) %v37, ptr addrspace(3) %l112) {
entry:
  %v116 = addrspacecast ptr addrspace(3) %l112 to ptr
  store ptr %v116, ptr addrspace(1) %v37, align 4
  ret void
}

define amdgpu_kernel void @k31(ptr addrspace(1) %a0) {
entry:
  call void @k31.f53(ptr addrspace(1) %a0, ptr addrspace(3) @k31.lds112)
  ret void
}

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
