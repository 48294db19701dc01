#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "core/descriptor.h"

namespace kiln {

// What Kiln has made in a folder, and from what, kept in its hidden folder .kiln. Every write to the folder goes
// through here, so that no other file is ever replaced or removed. Names are relative to the folder.
class Ledger {
public:
    // Makes nothing until something is written.
    explicit Ledger(std::filesystem::path folder);

    const std::filesystem::path& folder() const { return folder_; }
    // For work in progress.
    std::filesystem::path workFolder();

    // Fails if a file of this name is there, and is not as Kiln made it.
    void checkOwn(const std::string& name);
    // Whether it is there as Kiln made it; and with `key`, from the same ingredients.
    bool has(const std::string& name) const;
    bool isCurrent(const std::string& name, const std::string& key) const;
    std::vector<std::string> names() const;

    // Moves a file from the work folder into place.
    void install(const std::string& name, const std::filesystem::path& made, const std::string& key);
    // Leaves the file alone if it already has these contents.
    void write(const std::string& name, std::string_view contents);
    // Removes the file, if it is as Kiln made it.
    void discard(const std::string& name);

    // What was costly to find out. Empty if it is not known.
    std::string fact(const std::string& name) const;
    void setFact(const std::string& name, const std::string& value);

private:
    struct Entry {
        std::string key;
        std::string digest;
        // While these match the file, it need not be read.
        std::string sizeAndTime;
        // Of the file that it replaces, which a build that was stopped may have left in place.
        std::string oldDigest;
    };

    void read();
    void save() const;
    // Comes before any change. From then on, another build of this folder waits.
    void lock();

    std::filesystem::path folder_;
    std::map<std::string, Entry> entries_;
    std::map<std::string, std::string> facts_;
    Descriptor lock_;
};

// Changes whenever the file does. Empty if it is missing.
std::string sizeAndTimeOf(const std::filesystem::path& path);

}  // namespace kiln
