;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx1250
;> isel sdag
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k17(ptr addrspace(7) %v3) !dbg !4 {
entry:
  store i32 1516993565, ptr addrspace(7) %v3, align 16
  ret void
}

!llvm.module.flags = !{!0, !1}
!llvm.dbg.cu = !{!2}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
!1 = !{i32 2, !"Debug Info Version", i32 3}
!2 = distinct !DICompileUnit(language: DW_LANG_C99, file: !3, isOptimized: false, runtimeVersion: 0, emissionKind: FullDebug)
!3 = !DIFile(filename: "generated.c", directory: "")
!4 = distinct !DISubprogram(name: "k17", scope: null, file: !3, type: !5, spFlags: DISPFlagDefinition, unit: !2)
!5 = !DISubroutineType(types: !6)
!6 = !{}
