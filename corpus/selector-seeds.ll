; Seeds in IR for the reference selector: what it compiles and the generator seldom or never makes.

@tile = internal addrspace(3) global [1024 x i64] poison, align 16

define amdgpu_kernel void @division(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr <2 x i16>, ptr addrspace(1) %in, i32 %id
  %a = load <2 x i16>, ptr addrspace(1) %from
  %swapped = shufflevector <2 x i16> %a, <2 x i16> poison, <2 x i32> <i32 1, i32 0>
  %small = ashr <2 x i16> %swapped, splat (i16 7)
  %b = or <2 x i16> %small, splat (i16 2)
  %udiv = udiv <2 x i16> %a, %b
  %urem = urem <2 x i16> %a, %b
  %sdiv = sdiv <2 x i16> %a, %b
  %srem = srem <2 x i16> %a, %b
  %unsigned = shufflevector <2 x i16> %udiv, <2 x i16> %urem, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  %signed = shufflevector <2 x i16> %sdiv, <2 x i16> %srem, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  %first = insertvalue { <4 x i16>, <4 x i16> } poison, <4 x i16> %unsigned, 0
  %both = insertvalue { <4 x i16>, <4 x i16> } %first, <4 x i16> %signed, 1
  %to = getelementptr [16 x i8], ptr addrspace(1) %out, i32 %id
  store { <4 x i16>, <4 x i16> } %both, ptr addrspace(1) %to
  ret void
}

define amdgpu_kernel void @odd_widths(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr i256, ptr addrspace(1) %in, i32 %id
  %a = load i160, ptr addrspace(1) %from
  %narrow = trunc i160 %a to i41
  %amount = trunc i32 %id to i5
  %wideAmount = zext i5 %amount to i41
  %shifted = ashr i41 %narrow, %wideAmount
  %square = mul i41 %shifted, %narrow
  %magnitude = call i41 @llvm.abs.i41(i41 %square, i1 false)
  %least = call i41 @llvm.smin.i41(i41 %magnitude, i41 %narrow)
  %b = sext i41 %least to i160
  %sum = add i160 %a, %b
  %down = ashr i160 %a, 37
  %up = shl i160 %sum, 70
  %difference = sub i160 %down, %up
  %less = icmp sle i160 %difference, %a
  %chosen = select i1 %less, i160 %difference, i160 %sum
  %to = getelementptr i256, ptr addrspace(1) %out, i32 %id
  store i160 %chosen, ptr addrspace(1) %to
  ret void
}

define amdgpu_kernel void @pairs_and_barrier(ptr addrspace(1) noalias %out) "amdgpu-flat-work-group-size"="1,128" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr inbounds i64, ptr addrspace(3) @tile, i32 %id
  %ownFar = getelementptr inbounds i64, ptr addrspace(3) %own, i32 512
  %value = zext i32 %id to i64
  %other = mul i64 %value, 81985529216486895
  store i64 %value, ptr addrspace(3) %own
  store i64 %other, ptr addrspace(3) %ownFar
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %half = lshr i32 %id, 1
  %near = getelementptr inbounds i64, ptr addrspace(3) @tile, i32 %half
  %far = getelementptr inbounds i64, ptr addrspace(3) %near, i32 512
  %a = load i64, ptr addrspace(3) %far
  %b = load i64, ptr addrspace(3) %near
  %difference = sub i64 %a, %b
  %to = getelementptr i64, ptr addrspace(1) %out, i32 %id
  store i64 %difference, ptr addrspace(1) %to
  ret void
}

define amdgpu_kernel void @copies(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in, i8 %byte) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %frame = alloca [40 x i8], align 4, addrspace(5)
  %from = getelementptr [40 x i8], ptr addrspace(1) %in, i32 %id
  %inner = getelementptr i8, ptr addrspace(5) %frame, i32 3
  call void @llvm.memset.p5.i32(ptr addrspace(5) align 4 %frame, i8 %byte, i32 40, i1 false)
  call void @llvm.memcpy.p5.p1.i32(ptr addrspace(5) %inner, ptr addrspace(1) %from, i32 21, i1 false)
  %old = atomicrmw udec_wrap ptr addrspace(5) %frame, i32 %id monotonic
  %to = getelementptr [40 x i8], ptr addrspace(1) %out, i32 %id
  call void @llvm.memmove.p1.p5.i32(ptr addrspace(1) %to, ptr addrspace(5) align 4 %frame, i32 39, i1 false)
  ret void
}

@counter = internal addrspace(3) global [4 x i32] poison, align 4

define amdgpu_kernel void @counter_at_constant(ptr addrspace(1) noalias %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(3) @counter, i32 2
  store i32 1000, ptr addrspace(3) %at
  call void @llvm.amdgcn.wave.barrier()
  %before = call i32 @llvm.amdgcn.ds.append.p3(ptr addrspace(3) %at, i1 false)
  %between = call i32 @llvm.amdgcn.ds.consume.p3(ptr addrspace(3) %at, i1 false)
  %count = sub i32 %between, %before
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %count, ptr addrspace(1) %to
  ret void
}

define amdgpu_kernel void @far_into_buffer(ptr addrspace(1) noalias %out, ptr addrspace(8) %rsrc) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %fat = addrspacecast ptr addrspace(8) %rsrc to ptr addrspace(7)
  %own = getelementptr i32, ptr addrspace(7) %fat, i32 %id
  %far = getelementptr i8, ptr addrspace(7) %own, i32 16777220
  %value = load i32, ptr addrspace(7) %far
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %value, ptr addrspace(1) %to
  ret void
}

define amdgpu_kernel void @small_indices(ptr addrspace(1) noalias %out, ptr addrspace(4) %in, i8 %n) {
  %frame = alloca [1024 x i32], align 4, addrspace(5)
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %index = zext i8 %n to i64
  %from = getelementptr i32, ptr addrspace(4) %in, i64 %index
  %far = getelementptr i8, ptr addrspace(4) %from, i64 4096
  %value = load i32, ptr addrspace(4) %far
  %slot = getelementptr i32, ptr addrspace(5) %frame, i32 %id
  store i32 %value, ptr addrspace(5) %slot
  %again = load i32, ptr addrspace(5) %slot
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %again, ptr addrspace(1) %to
  ret void
}

define amdgpu_kernel void @descriptor_for_each_lane(ptr addrspace(1) noalias %out, ptr addrspace(8) %even, ptr addrspace(8) %odd) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %isOdd = trunc i32 %id to i1
  %rsrc = select i1 %isOdd, ptr addrspace(8) %odd, ptr addrspace(8) %even
  %fat = addrspacecast ptr addrspace(8) %rsrc to ptr addrspace(7)
  %own = getelementptr i32, ptr addrspace(7) %fat, i32 %id
  %old = atomicrmw add ptr addrspace(7) %own, i32 %id monotonic
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %old, ptr addrspace(1) %to
  ret void
}
