// Asks LLVM's disassembler about encodings.
//
// Usage: describe TRIPLE FEATURES, with one encoding per line of standard input, in hex.
// The first line of output lists the registers' names in the order of their numbers. Then each encoding gets a line:
//   SIZE NAME MNEMONIC IS_CONDITIONAL_BRANCH OPERAND...
// with `r` before a register's number, or just 0 where it does not decode. An empty line flushes the output.

#include <iostream>

#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCDisassembler/MCDisassembler.h"
#include "llvm/MC/MCInst.h"
#include "llvm/MC/MCInstPrinter.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/MC/MCRegisterInfo.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/MCTargetOptions.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/TargetSelect.h"

using namespace llvm;

int main(int, char **argv) {
  std::ios::sync_with_stdio(false);
  InitializeAllTargetInfos();
  InitializeAllTargetMCs();
  InitializeAllDisassemblers();

  const Triple triple(argv[1]);
#if LLVM_VERSION_MAJOR >= 22
  const Triple &machine = triple;
#else
  const std::string &machine = triple.str();
#endif
  std::string error;
  const Target *target = TargetRegistry::lookupTarget(machine, error);
  const auto *registers = target->createMCRegInfo(machine);
  const auto *opcodes = target->createMCInstrInfo();
  const MCTargetOptions options;
  const auto *syntax = target->createMCAsmInfo(*registers, machine, options);
  const auto *subtarget = target->createMCSubtargetInfo(machine, "", argv[2]);
#if LLVM_VERSION_MAJOR >= 23
  MCContext context(triple, *syntax, *registers, *subtarget);
#else
  MCContext context(triple, syntax, registers, subtarget);
#endif
  const auto *disassembler = target->createMCDisassembler(*subtarget, context);
  auto *printer = target->createMCInstPrinter(triple, 0, *syntax, *opcodes, *registers);

  const auto describe = [&](const std::string &line) {
    MCInst instruction;
    uint64_t size = 0;
    if (!disassembler->getInstruction(instruction, size, arrayRefFromStringRef(fromHex(line)), 0, nulls())) {
      outs() << "0\n";
      return;
    }
#if LLVM_VERSION_MAJOR >= 20
    const char *text = printer->getMnemonic(instruction).first;
#else
    const char *text = printer->getMnemonic(&instruction).first;
#endif
    std::string mnemonic = text ? text : "";
    llvm::erase_if(mnemonic, isSpace);
    outs() << size << ' ' << opcodes->getName(instruction.getOpcode()) << ' ' << mnemonic << ' '
           << opcodes->get(instruction.getOpcode()).isConditionalBranch();
    for (const MCOperand &operand : instruction)
      if (operand.isReg())
        outs() << " r" << unsigned(operand.getReg());
      else
        outs() << ' ' << operand.getImm();
    outs() << '\n';
  };

  outs() << "None";
  for (unsigned number = 1; number < registers->getNumRegs(); ++number)
    outs() << ' ' << registers->getName(number);
  outs() << '\n';

  for (std::string line; outs().flush(), std::cin.peek() != EOF;)
    while (std::getline(std::cin, line) && !line.empty())
      describe(line);
}
