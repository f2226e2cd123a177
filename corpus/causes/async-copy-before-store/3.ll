;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx1250
;> isel sdag
;> launch @k01
;>   group-size 1 1 1
;>   group-count 1 1 1
;>   object o1 at 0x10000000000 size 0x2016950 fill random
;>   argument 0 = i64 &o1+28384
target triple = "amdgcn-amd-amdhsa"

@k01.lds2 = internal addrspace(3) global [66752 x i8] undef, align 16

define amdgpu_kernel void @k01(ptr addrspace(1) %a28) local_unnamed_addr {
entry:
  store <4 x i32> <i32 poison, i32 -1894995091, i32 545195920, i32 991758551>, ptr addrspace(3) @k01.lds2, align 4
  %v32 = getelementptr <4 x i32>, ptr addrspace(1) %a28, i64 -98
  tail call void @llvm.amdgcn.global.store.async.from.lds.b128(ptr addrspace(1) %v32, ptr addrspace(3) @k01.lds2, i32 0, i32 0)
  ret void
}

declare void @llvm.amdgcn.global.store.async.from.lds.b128(ptr addrspace(1), ptr addrspace(3), i32, i32)

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
