;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx900
;> isel gisel
;> launch @k02
;>   group-size 1 1 1
;>   group-count 1 1 1
;>   argument 0 = i32 0
target triple = "amdgcn-amd-amdhsa"

@k02.lds68 = internal addrspace(2) global [48 x i16] undef, align 4
@k02.lds123 = internal addrspace(2) global [3356 x i32] undef, align 8

define amdgpu_kernel void @k02(i32 %v1) {
entry:
  %v93.i = atomicrmw xchg ptr addrspace(2) @k02.lds68, i32 %v1 syncscope("agent") monotonic, align 4
  %v129.i = atomicrmw xchg ptr addrspace(2) @k02.lds123, i32 %v1 syncscope("agent") monotonic, align 4
  ret void
}

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
